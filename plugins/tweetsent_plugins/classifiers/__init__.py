PLUGINS = [
    ("classifier", "naive_bayes", "naive_bayes:NaiveBayes"),
    ("classifier", "maxent", "maxent:MaximumEntropy"),
    ("classifier", "keyword_maxent", "keywords:KeywordMaxent"),
    ("classifier", "svm", "svm:LinearSvm"),
    ("classifier", "sklearn", "scikit_learn:ScikitLearn"),
    ("classifier", "two_step", "combined:TwoStep"),
    ("classifier", "vote", "combined:Vote"),
    ("classifier", "encoder", "encoder:EncoderClassifier"),
    ("classifier", "multilingual", "multilingual:Multilingual"),
]
