from hookgen.live.model import call

FILES = {
    ".claude/reminders.md": "Prices are kept in cents.\n",
    ".claude/rules/sql.md": '---\npaths: ["**/*.py"]\n---\nQueries take parameters.\n',
    ".claude/rules/css.md": '---\npaths: ["**/*.css"]\n---\nColours are variables.\n',
    "api/CLAUDE.md": "Handlers return JSON.\n",
    "api/app.py": "",
    "web/CLAUDE.md": "Pages are static.\n",
}


def test_reminders_and_loaded_rules_reach_the_model_after_a_real_compaction(project):
    project.install("reinject").write(FILES).commit()
    read = call("Read", file_path=str(project.root / "api/app.py"))
    first = project.client.run([read, call("Bash", command="sleep 1"), "hello"], "Round half up.")
    assert "kept in cents" not in first.shown()

    project.git("switch", "-c", "fix/totals")
    project.client.compact(first.session)

    shown = project.client.run(["ok"], resume=first.session).shown()
    assert "word for word:\nRound half up." in shown
    assert "Prices are kept in cents." in shown
    assert "Instructions from api/CLAUDE.md:\nHandlers return JSON." in shown
    assert shown.count("Queries take parameters.") == 1
    assert "Colours" not in shown and "Pages" not in shown
