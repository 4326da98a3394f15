import pytest

from hookgen.live.model import call

pytestmark = pytest.mark.slow


def test_the_model_gets_the_state_once_and_then_what_changed(project):
    project.install("context").commit("Add the cart").git("switch", "-c", "SHOP-12-cart")
    project.configure(context={"commands": [{"run": "cat sprint", "title": "Sprint"}]})
    project.write({"sprint": "Checkout week"})

    first = project.client.run([call("Bash", command="echo 'Refund week' > sprint")])
    assert "name:\nSHOP-12" in first.shown(0)
    assert first.shown().count("Sprint:\nCheckout week") == 1

    assert "Sprint:\nRefund week" in project.client.run(["ok"], resume=first.session).shown()
