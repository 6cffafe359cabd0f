files: [../posts.csv]
options: {}
labels: {}
