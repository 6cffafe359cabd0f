from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Flag, Floats, Positive, Posts, Seeder


@dataclass
class HashtagSeeder(Seeder):
    """Labels a post by the sentiment of its hashtags alone, such as #WorstDayEver."""

    threshold: Positive = 1.5
    praise: bool = True

    def vote(self, posts: Posts) -> Floats:
        scored = posts.batch.scored
        in_hashtag = posts.batch.flags[scored.positions] & Flag.IN_HASHTAG != 0
        totals = scored.sum(scored.values * in_hashtag)
        votes = np.zeros((len(posts), 3))
        votes[totals <= -self.threshold, 0] = 1
        votes[totals >= self.threshold, 2] = self.praise
        return votes
