import pytest

from hookgen.bundle import address


@pytest.mark.parametrize(
    ("given", "recorded"),
    [
        ("https://me:token@example.com/a/b.git", "https://example.com/a/b.git"),
        ("git+https://token@example.com/a/b?key=1", "git+https://example.com/a/b"),
        ("ssh://me@example.com/a/b.git", "ssh://example.com/a/b.git"),
        ("ssh://git@example.com/a/b.git", "ssh://git@example.com/a/b.git"),
        ("git@example.com:a/b.git", "git@example.com:a/b.git"),
        ("me@example.com:a/b.git", "example.com:a/b.git"),
        ("gh:a/b", "https://github.com/a/b"),
        ("file:///home/dev/my%20hooks", "~/my hooks"),
        ("/home/dev/hooks.git", "/home/dev/hooks.git"),
        ("/srv/hooks", "/srv/hooks"),
    ],
)
def test_the_answers_hold_no_credentials_and_no_home_folder(monkeypatch, given, recorded):
    monkeypatch.setenv("HOME", "/home/dev")
    assert address.for_answers(given) == recorded
