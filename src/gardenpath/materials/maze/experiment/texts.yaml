# This is what participants read. Edit or translate it, and then run the same `gardenpath maze` command again.
# It is plain text, in which an empty line starts a new paragraph. The first version is model-written.

title: Reading study

consent: |
  [Replace this with the consent text that your ethics board approved. Say who runs the study, what is recorded, how
  long it takes, how the data are kept, and how to withdraw.]
agree: I agree to take part
decline: I do not agree
declined: You have chosen not to take part, and nothing was saved. You can close this page.

maze_instructions: |
  You will read sentences one word at a time. At each step you see two words, and only one of them continues the
  sentence. The other one does not fit, or is not a real word.

  Press E to choose the word on the left, and I to choose the word on the right. Keep a finger on each key. The first
  word of a sentence stands beside x-x-x.

  Some sentences may seem odd. Choose the word that fits better, as quickly and as accurately as you can.
# One of the next two is added to those instructions, depending on --second-try.
rule_without_second_try: If you choose the wrong word, the sentence ends and the next one starts.
rule_with_second_try: If you choose the wrong word, wait a moment, and then choose again.

self_paced_instructions: |
  You will read sentences one word at a time. At first each word is hidden behind a line. Press the space bar to see the
  next word. The word before it is then hidden again.

  Read at your usual speed, and make sure that you understand each sentence.

practice_start: First, here are a few sentences for practice.
practice_end: That was the practice. The experiment starts now.
press_space: Press the space bar to go on.
correct: Correct!
wrong: That was the wrong word.
try_again: Please try again.
sentence_was: "The sentence was:"

saving: Your answers are being saved. Please keep this page open.
saved: Your answers have been saved. Thank you for taking part!
send_file: Thank you for taking part! Your answers are in the file that has just been downloaded. Please give it to the researcher.
not_saved: Your answers could not be sent. Please try again, or download the file and send it to the researcher.
retry: Try again
download: Download the file
completion: Complete the study
wrong_list: This link names a list that the study does not have. Please tell the researcher.
