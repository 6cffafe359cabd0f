title: Emotions
description: >-
  TweetEval's emotion task (Mohammad and others 2018) and EmoT (Saputri and others 2018), from their labels
  and from four seed words for each class. On TweetEval, the published SVM has macro-F1 64.7 and RoBERTa 76.1.

data:
  en:
    lang: en
    repeated_rows: keep
    classes: [anger, joy, optimism, sadness]
    train: emotion/en-train.csv
    pool: emotion/en-train.csv
    test: emotion/en-test.csv
  id:
    lang: id
    classes: [anger, fear, joy, love, sadness]
    train: emotion/id-train.csv
    pool: emotion/id-train.csv
    test: emotion/id-test.csv

systems:
  linear: {learn_from: labels}
  meaning: {learn_from: labels}
  English seed words:
    recipe: seed-words
    learn_from: pool
    set:
      seed.words:
        anger: [angry, furious, outrage, hate]
        joy: [happy, delighted, hilarious, love]
        optimism: [hope, optimism, faith, believe]
        sadness: [sad, depressed, crying, lonely]
  Indonesian seed words:
    recipe: seed-words
    learn_from: pool
    set:
      seed.words:
        anger: [marah, kesal, benci, bodoh]
        fear: [takut, ngeri, khawatir, panik]
        joy: [senang, bahagia, alhamdulillah, seru]
        love: [cinta, sayang, rindu, mencintai]
        sadness: [sedih, kecewa, menangis, sakit]

studies:
  English: {data: [en], systems: [linear, meaning, English seed words]}
  Indonesian: {data: [id], systems: [linear, meaning, Indonesian seed words]}
