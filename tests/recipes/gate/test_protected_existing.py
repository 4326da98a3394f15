from tests.support import calls


def test_a_script_that_changes_an_old_migration_is_reported(project):
    project.install("gate").configure(guard={"protect_existing": ["migrations/", "*.lock"]})
    project.write({"migrations/1.sql": "a", "uv.lock": "a"}).commit().fire("UserPromptSubmit")
    with calls.shell(project):
        project.write({"migrations/1.sql": "bb", "migrations/2.sql": "new", "uv.lock": "bb"})
        project.commit()
    assert "during this turn: migrations/1.sql. " in project.fire("Stop").message
