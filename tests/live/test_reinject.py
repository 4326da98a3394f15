def test_reminders_reach_the_model_after_a_real_compaction(project):
    project.install("reinject").write({".claude/reminders.md": "Prices are kept in cents.\n"})
    first = project.client.run(["hello"])
    assert "kept in cents" not in first.shown()

    project.client.compact(first.session)

    assert "Prices are kept in cents." in project.client.run(["ok"], resume=first.session).shown()
