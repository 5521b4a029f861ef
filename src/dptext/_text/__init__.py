"""One review at a time, with no noise: its keywords, terms, phrases, aspects and vector rows.

`extract` is the way in. Each room imports only those below it:

    meaning   each clause's stance, and the themes of a bank that it states
    terms     words to terms, phrases and aspects, under the user's lists
    article   the article's five keywords, and GiNZA's tagger
    words     tokens to words, each with what its grammar does to it
    names     which tokens are personal names
    tokens    text to Sudachi's tokens, and the table that holds them
"""
