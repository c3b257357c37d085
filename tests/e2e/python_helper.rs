use crate::{BINARY, project};

const TESTS: &str = r#"
import pytest
from specprobe import SpecprobeError, assert_meets

def test_a_pass():
    assert_meets("a.yaml", "订单 A-1 已退款", case="one")

@pytest.mark.parametrize("output", ["Order A-2", "", '{"output": "x"}', "=A\u2028\0"])
def test_a_failure_has_its_evidence(output):
    with pytest.raises(AssertionError, match="A-1"):
        assert_meets("a.yaml", output, case="one")

def test_what_is_unscored_is_not_met():
    with pytest.raises(AssertionError, match="judge"):
        assert_meets("-b.yaml", "Thanks", tool_calls=[{"name": "look_up", "arguments": {}}])
    with pytest.raises(AssertionError):
        assert_meets("-b.yaml", "Thanks", checks_only=True)
    assert_meets("-b.yaml", "Thanks", tool_calls=[{"name": "look_up", "arguments": {}}], checks_only=True)

def test_a_mistake_is_no_verdict():
    with pytest.raises(SpecprobeError, match="missing.yaml"):
        assert_meets("missing.yaml", "Thanks")
    with pytest.raises(SpecprobeError, match="has no `case`"):
        assert_meets("a.yaml", "A-1")
    with pytest.raises(TypeError):
        assert_meets("a.yaml", None, case="one")
"#;

#[test]
fn a_pytest_test_asserts_that_an_output_meets_a_spec() {
    let project = project().env("SPECPROBE", BINARY);
    project.copy_in("python/specprobe/__init__.py", "specprobe.py").write("test_replies.py", TESTS);
    project.write(
        "a.yaml",
        "goal: Reply\nacceptance: ['Contains \"{{order}}\"']\ncases: [{id: one, order: A-1}, {id: two, order: A-2}]",
    );
    project.write("-b.yaml", "goal: Reply\nacceptance: [Calls the tool look_up, The tone is polite]");
    project.shell(&[], "python3 -m pytest -q").exits(0).prints("7 passed");
}
