files: [../pool.csv]
options: {}
labels: {}
