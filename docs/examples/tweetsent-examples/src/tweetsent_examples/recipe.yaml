description: Seeds from hashtags that name a class, spread to like posts, and a random forest.
seed: {name: class_hashtags}
expand: {name: nearest_mean}
features: {words: {}, length: {}}
classify: {name: forest, trees: 20}
