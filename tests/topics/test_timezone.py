import tweetsent_core as ts


def test_the_timeline_is_in_the_zone_and_a_later_run_knows_the_posts_in_any(tmp_path):
    texts = [f"awful, lost suitcase {n}" for n in range(4)]
    times = ["2025-06-13 20:00", "2025-06-13T14:00:00Z", "2025-06-13 22:00", "2025-06-13T16:00:00Z"]
    first = ts.monitor(texts, "en", model="rules", times=times, timezone="Asia/Jakarta")
    assert [time.hour for time in first.reading.feed.times.tolist()] == [20, 21, 22, 23]
    first.save(tmp_path)
    assert "in Asia/Jakarta" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ts.monitor(texts, "en", model="rules", times=times, previous=first).summary()["new_posts"] == 0
