name: Italian
wordfreq: it
elision: true
