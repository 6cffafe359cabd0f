from tweetsent_core import monitor
from tweetsent_core.topics import keywords
from tweetsent_core.workers import Workers, limited_to
from tweetsent_plugins.monitor import clusterers


def test_the_size_of_a_batch_changes_nothing(english, monkeypatch):
    texts = [*english.texts[:150], "", *(f"RT @someone: {text}" for text in english.texts[:20])]

    def run():
        found = monitor(
            texts, "en", model="rules", themes={"Bags": "bag*"}, overrides=["monitor.clusterer.block=50"]
        )
        return [
            dict(found.post_columns().items())[name]
            for name in ("p_negative", "topic_id", "topic_name", "theme", "copy_of")
        ]

    whole = run()
    monkeypatch.setattr(keywords, "POSTS_PER_BATCH", 17)
    monkeypatch.setattr(clusterers, "ROWS_AT_ONCE", 13)
    monkeypatch.setattr("tweetsent_core.predictor.POSTS_PER_BATCH", 23)
    assert run() == whole
    assert all(whole[-1][-20:])


def test_clustering_in_another_process_changes_nothing(english, monkeypatch):
    def run():
        found = monitor(english.texts, "en", model="rules")
        return found.post_columns()["topic_id"].tolist(), [theme.name for theme in found.themes]

    here, calls, beside = run(), [], Workers.beside
    monkeypatch.setattr("tweetsent_core.topics.monitor.WORTH_A_PROCESS", 0)
    monkeypatch.setattr(Workers, "beside", lambda self, *a: calls.append(self._executor) or beside(self, *a))
    with limited_to(2):
        assert run() == here
    monkeypatch.setattr(clusterers.AverageLinkage, "is_self_contained", False)
    assert run() == here
    assert [executor is not None for executor in calls] == [True, False]
