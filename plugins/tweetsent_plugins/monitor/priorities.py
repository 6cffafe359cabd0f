"""Which topics need attention first."""

import math
from dataclasses import dataclass

from tweetsent.plugin import Count, Priority, Share, TopicFacts, Verdict, Weight

STRONG = 0.8
ONE_SIDED_90_PERCENT = 1.28
LOWER_SHARE = 0.75
FEWEST_REPOSTS_TO_MENTION = 10
MOST_REACH, MOST_BURST = 2.0, 3.0


def _negative_posts(topic: TopicFacts) -> str:
    if topic.posts == 1:
        return "Its one post is negative"
    verb = "is" if topic.negative == 1 else "are"
    return f"{topic.negative:,} of {topic.posts:,} posts {verb} negative ({topic.negative_share:.0%})"


@dataclass
class AnyNegative(Priority):
    """A topic with a negative post is an alert, as Balahur and Tanev published it."""

    def judge(self, topic: TopicFacts) -> Verdict:
        return Verdict(topic.negative > 0, topic.negative, [_negative_posts(topic)] if topic.negative else [])


@dataclass
class Urgency(Priority):
    """Ranks by how many complain, their share and strength, reposts, and bursts over time."""

    alert_share: Share = 0.45
    fewest_complaints: Count = 3
    # More posts give more chance groups, so complaints must also reach this times the root of their number.
    pool_factor: Weight = 0.3
    # This many are an alert at a lower share, as a burst is.
    many_complaints: Count = 50
    viral_reposts: Count = 100
    share_power: Weight = 3.0
    # Where most posts complain, so do most topics. An alert needs this part of its entity's negative posts,
    least_part: Share = 0.05
    # or a share that is this far along the way from the entity's own to all.
    standing_out: Share = 0.7

    def judge(self, topic: TopicFacts) -> Verdict:
        share = topic.complaints / topic.voices
        # Reposts and bursts only multiply the score, up to a cap, so that the number of people decides most.
        reach = min(1 + math.log10(1 + topic.negative_reposts / max(topic.complaints, 1)) / 4, MOST_REACH)
        burst = (
            min(1 + topic.burst.complaints / topic.complaints * math.log2(topic.burst.ratio), MOST_BURST)
            if topic.burst
            else 1
        )
        sure_share = _lower_bound(share, topic.voices)
        score = topic.complaints * sure_share**self.share_power * topic.strength * reach * burst

        enough = max(self.fewest_complaints, self.pool_factor * math.sqrt(topic.entity_posts))
        is_widespread = topic.complaints >= enough and sure_share >= self.alert_share
        is_sudden = topic.burst is not None and topic.complaints >= enough
        stands_out = is_sudden or topic.complaints >= self.many_complaints
        is_viral = topic.negative_reposts >= max(self.viral_reposts, self.alert_share * topic.reposts, enough)
        usual = topic.entity_negative / topic.entity_posts
        is_notable = (
            is_sudden
            or topic.negative >= self.least_part * topic.entity_negative
            or sure_share >= usual + self.standing_out * (1 - usual)
        )
        is_negative = is_widespread or (stands_out and share >= LOWER_SHARE * self.alert_share)
        is_alert = is_viral or (is_negative and is_notable)
        return Verdict(is_alert, score, self._reasons(topic) if is_alert else [], is_viral)

    def _reasons(self, topic: TopicFacts) -> list[str]:
        reasons = [_negative_posts(topic)]
        if topic.complaints < topic.negative:
            people = "person" if topic.complaints == 1 else "people"
            reasons[0] += f", written by {topic.complaints:,} {people}"
        if topic.strength >= STRONG:
            reasons.append("The wording is strongly negative")
        if topic.burst:
            period, count, ratio = topic.burst
            reasons.append(f"Burst: {count:,} complaints {period}, {ratio:.1f} times the expected number")
        if topic.negative_reposts >= FEWEST_REPOSTS_TO_MENTION:
            reasons.append(f"Negative posts were reposted {topic.negative_reposts:,} times")
        return reasons


def _lower_bound(share: float, count: int) -> float:
    """The lower end of Wilson's interval, by which three of three is less sure than ninety of a hundred."""
    doubt = ONE_SIDED_90_PERCENT**2 / count
    margin = math.sqrt(doubt * share * (1 - share) + doubt**2 / 4)
    return max(share + doubt / 2 - margin, 0) / (1 + doubt)
