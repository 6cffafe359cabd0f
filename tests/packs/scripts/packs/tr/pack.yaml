name: Turkish
wordfreq: tr
