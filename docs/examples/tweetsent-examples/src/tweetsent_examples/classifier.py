from dataclasses import dataclass

from sklearn.ensemble import RandomForestClassifier

from tweetsent.plugin import Classifier, Count, Floats, Matrix


@dataclass
class Forest(Classifier):
    """A random forest on each post's likeliest class."""

    trees: Count = 100

    def learn(self, features: Matrix, soft_labels: Floats) -> None:
        forest = RandomForestClassifier(self.trees, random_state=0)
        self.forest_ = forest.fit(features, soft_labels.argmax(axis=1), sample_weight=soft_labels.sum(axis=1))

    def probabilities(self, features: Matrix) -> Floats:
        return self.forest_.predict_proba(features)
