name: Chinese
wordfreq: zh
