from tweetsent_core.bench.provenance import CORE, NOT_FITTING


def test_the_folders_that_are_skipped_exist():
    assert "topics" in NOT_FITTING
    assert all((CORE / name).is_dir() for name in NOT_FITTING)
