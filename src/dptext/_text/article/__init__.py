"""The article's five keywords, and GiNZA's tagger."""
