PLUGINS = [
    ("classifier", "naive_bayes", "naive_bayes:NaiveBayes"),
    ("classifier", "maxent", "maxent:MaximumEntropy"),
    ("classifier", "svm", "svm:LinearSvm"),
    ("classifier", "two_step", "combined:TwoStep"),
    ("classifier", "vote", "combined:Vote"),
    ("classifier", "encoder", "encoder:EncoderClassifier"),
    ("classifier", "multilingual", "multilingual:Multilingual"),
]
