"""The figures that the article reports."""

# The labels of Tables 2-4 and 5-7, those of Figures 4-6, and the figure of each model.
TABLE_ORDER = ("positive", "neutral", "negative")
FIGURE_ORDER = ("negative", "neutral", "positive")
ACCURACY_FIGURES = {"gaussian_nb": 7, "logistic_regression": 8}

REVIEWS = 40_145
SHARES = {"positive": 0.8502, "negative": 0.1006, "neutral": 0.0492}
# Paired with their labels as in Tables 5-7; the captions of Tables 2 and 3 are swapped.
TOP_WORDS = {
    "positive": {"良い": 4749, "部屋": 3133, "美味しい": 2705, "朝食": 2610, "満足": 2060},
    "neutral": {"普通": 366, "部屋": 262, "利用": 244, "朝食": 207, "十分": 203},
    "negative": {"部屋": 501, "残念": 359, "狭い": 346, "少し": 288, "風呂": 261},
}
# How many of the true top 5 are in the one draw that Tables 5-7 show at each ε.
TOP_5_KEPT = {
    "positive": {0.01: 2, 0.05: 5, 0.1: 5, 0.3: 5, 0.7: 5, 1: 5},
    "neutral": {0.01: 0, 0.05: 1, 0.1: 3, 0.3: 5, 0.7: 5, 1: 5},
    "negative": {0.01: 0, 0.05: 1, 0.1: 3, 0.3: 5, 0.7: 5, 1: 5},
}
# The ε from which the article calls each top 5 usable.
TOP_5_USABLE_FROM = {"positive": 0.1, "neutral": 0.3, "negative": 0.3}
ACCURACY = {"gaussian_nb": 0.6966, "logistic_regression": 0.8684}
