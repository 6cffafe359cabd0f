description: Any classes from a codebook's descriptions, as the shipped encoder reads them. The default with --codebook.
seed:
  name: codebook
  # Model-written. The encoder reads them alike in any language.
  unrelated:
  - good morning everyone, have a lovely day
  - happy birthday to my little sister!
  - so sleepy, off to bed
  - haha that is the funniest thing I have seen all week
  - I miss you so much
  - what a goal, we are top of the league
  - this song has been stuck in my head since Monday
  - watching a film with my mum tonight
  - making soup for dinner
  - it is finally sunny outside
  - my cat knocked the plant over again
  - ugh, I have an exam tomorrow and a headache
  - parliament votes on the budget next week
  - follow me and win a prize
  - just got a haircut, not sure about it
  - thanks, you are the best
  - back at the gym after a month off
  - my brother is getting married in spring
  - does anyone know a good book?
  - feeling a bit lonely lately
  - scientists have found a new kind of frog
  - bored at work, nothing to do
  - these new shoes are so cute
  - yeah I think so too
expand: {name: none}
label_rest: true
# The encoder reads only these.
most_posts: 10000
label_weight: 4
features:
  words: {}
  letters: {}
  meaning: {scale: 3, encoder: {name: multilingual, encoder: topics-1}}
classify: {name: maxent, c: 2, balance: 0.5}
