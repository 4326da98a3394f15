import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._shell import LimitError, ParseError, calls, wrappers
from recipes._shell.arguments import UNKNOWN
from recipes._shell.reading import only_reads

WRAPPERS = [
    "sudo -u ci",
    "env -u A B=1",
    "timeout -k 5 60",
    "uv run --with x",
    "uv tool run",
    "npx -y",
    "nice -n 5",
    "xargs -n 1",
    "rtk",
    "rtk proxy",
    "arch -x86_64",
    "systemd-run --user -p A=1",
    "mise exec node@22 --",
    "doppler run -c prd --",
    "direnv exec .",
    "flock /tmp/lock",
    "runuser -u ci --",
    "tmux new-session -d -s work",
    "screen -dmS work",
    "wsl -d Debian",
    "ssh-agent",
    "rustup run stable",
    "opam exec --",
    "env-cmd -f .env.test",
]


@given(st.lists(st.sampled_from(WRAPPERS), max_size=1), st.lists(st.sampled_from(WRAPPERS[:12])))
def test_wrappers_are_seen_through(outer, inner):
    chain = [*outer, *inner[:5]]
    line = " ".join([*chain, "/usr/bin/GIT.EXE commit -m 'a b'"])
    *before, last = calls.of(line)
    assert (last.name, last.args) == ("git", ["commit", "-m", "a b"])
    assert last.behind == [item.split()[0] for item in chain] == [call.name for call in before]
    assert all(call.is_wrapper for call in before)
    assert line[last.words[0].start :].startswith("/usr/bin/GIT.EXE")


@pytest.mark.parametrize(
    "line",
    [
        "bash -lc 'cd api; git commit'",
        "su ci -c 'git -C . status; cd api && git commit'",
        "eval cd api '&&' git commit",
        "env -C api -S 'git commit'",
        "tmux send-keys -t work 'cd api; git commit' Enter",
        "flock lock -c 'cd api; git commit'",
        "D=api; (cd web); cd ${D:-x} && git commit",
        "uv --directory api run git commit",
        "cd api; pushd ../web; make; popd; git commit",
    ],
)
def test_scripts_and_folders_are_followed(line):
    last = calls.of(line, "/work")[-1]
    assert (last.name, last.args, last.cwd) == ("git", ["commit"], "/work/api")


@pytest.mark.parametrize("line", ["command -v git", "npm run git", "echo git", "bash -n -c git"])
def test_a_name_is_not_a_call(line):
    assert [call.name for call in calls.of(line)] == [line.split()[0]]


def test_values_are_known_or_marked():
    found = calls.of('"$ROOT"/a.sh "$OTHER" x$(date)', variables={"ROOT": "/r"})
    assert [call.program for call in found] == ["date", "/r/a.sh"]
    assert found[1].args == [UNKNOWN, "x" + UNKNOWN]


@pytest.mark.parametrize("line", ["sudo " * 100 + "ls", "a=xx;" + "a=$a$a;" * 200 + "ls"])
def test_a_line_past_the_limits_is_refused(line):
    with pytest.raises(LimitError):
        calls.of(line)


@given(
    st.sampled_from([*wrappers.PLAIN, *wrappers.RUNNERS]),
    st.lists(st.sampled_from(["-c", "--", "-", "run", "exec", "new", "A=1", "x", "-u", "''"])),
)
def test_any_arguments_keep_words_and_values_in_step(name, args):
    try:
        found = calls.of(" ".join([name, *args]))
    except ParseError:
        return
    for call in found:
        assert [word.literal for word in call.words] == [call.program, *call.args]


@pytest.mark.parametrize(
    "line",
    [
        "git status --short && git -C api log --oneline | head -5",
        "cd src; ls -la 2>/dev/null; grep -rn x . 2>&1 | sort | uniq -c",
        "sed -n '10,20p' a.py; find . -name '*.py' | xargs wc -l",
        'for f in *.py; do echo "$f"; cat < "$f"; done',
        "timeout 5 bash -c 'git stash list; git branch -a'",
    ],
)
def test_lines_that_only_read(line):
    assert only_reads(line)


@pytest.mark.parametrize(
    "line",
    [
        *("ls > list", "> a", "{ ls; } >> a", "sh -c 'ls > a'", "ls >& a", "cat <> a", "echo 'a"),
        *("./cat a", "sh x.sh", "make", "uv run ls", "$X a", "echo $(rm a)", "cat <(rm a)"),
        *("sed -i 1d a", "sed -n '1w b' a", "sed -ni 1p a", "sort -uo a a", "uniq a b", "tee a"),
        *("find . -delete", "find . $ACTION", "ls | xargs rm", "awk '{print > \"a\"}' b"),
        *("git checkout .", "git stash", "git diff --output=a", "git branch -D a", "time -o a ls"),
        *("ls() { rm a; }; ls", "cat <<E\n$(rm a)\nE", "A=$(rm a)", "fd -Hx rm", "sudo -s"),
    ],
)
def test_lines_that_may_write(line):
    assert not only_reads(line)
