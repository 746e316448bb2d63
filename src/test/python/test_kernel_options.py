"""The options that a kernel's JVM gets."""

import pytest

import kernel


@pytest.mark.parametrize(
    ("cpus", "users", "compiles_early"),
    [(2, "", True), (1, "", False), (8, "-XX:TieredStopAtLevel=1", False)],
)
def test_code_is_compiled_early_only_with_both_compilers(monkeypatch, cpus, users, compiles_early):
    monkeypatch.setattr(kernel, "CPUS", cpus)
    monkeypatch.setenv("LAB_JAVA_OPTIONS", users)

    options = kernel.kernel_options()

    assert any("Tier3" in option for option in options) == compiles_early
    assert ("-XX:TieredStopAtLevel=1" in options) != compiles_early


def test_the_users_options_come_last(monkeypatch):
    monkeypatch.setenv("LAB_JAVA_OPTIONS", "-Dfile.encoding=GBK '-Dname=two words'")

    assert kernel.kernel_options()[-2:] == ["-Dfile.encoding=GBK", "-Dname=two words"]
