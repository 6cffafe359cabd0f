from dataclasses import dataclass

from tweetsent.plugin import Count, Priority, TopicFacts, Verdict


@dataclass
class Headcount(Priority):
    """Ranks by how many people complain."""

    alert_from: Count = 10

    def judge(self, topic: TopicFacts) -> Verdict:
        is_alert = topic.complaints >= self.alert_from
        return Verdict(
            is_alert, topic.complaints, [f"{topic.complaints} people complain"] if is_alert else []
        )
