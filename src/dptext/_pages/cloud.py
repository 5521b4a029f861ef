"""The word cloud: size by noisy count, colour by the label that a word is distinctive of."""

from dataclasses import dataclass

import matplotlib_fontja
from PIL.Image import Image
from wordcloud import WordCloud

from dptext._pages.published import Published
from dptext._pages.wording import one_line

_FEWEST_WORDS, _MOST_WORDS, _LONGEST_WORD = 4, 60, 12


@dataclass(frozen=True)
class Cloud:
    image: Image
    words: list[str]


def word_cloud(published: Published) -> Cloud | None:
    rows = published.rows("top_words")
    counts = rows[rows["low"] > 0].groupby("word")["count"].sum()
    if len(counts) < _FEWEST_WORDS:
        return None
    counts = counts.nlargest(_MOST_WORDS)
    sizes, colours = {}, {}
    for word, count in counts.items():
        shown = one_line(word, _LONGEST_WORD)
        sizes[shown], colours[shown] = float(count) ** 0.5, published.word_colour(word)
    # The search for free space is the cost, so it runs on a coarse grid.
    cloud = WordCloud(
        font_path=str(matplotlib_fontja.get_font_ttf_path()),
        width=400,
        height=60 + 2 * len(sizes),
        scale=3,
        margin=3,
        background_color="white",
        prefer_horizontal=1,
        relative_scaling=1,
        max_font_size=44,
        random_state=0,
        color_func=lambda word, **_: colours[word],
    ).generate_from_frequencies(sizes)
    return Cloud(cloud.to_image(), [word for (word, _), *_ in cloud.layout_])
