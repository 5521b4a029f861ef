"""Where the Jalan corpus comes from, and its terms. The Snakefile imports this: keep it light."""

COMMIT = "fa164496fccfa393cd400cd86b96efeea62d69d2"
HOME_PAGE = "https://github.com/megagonlabs/jrte-corpus"
BASE_URL = f"https://raw.githubusercontent.com/megagonlabs/jrte-corpus/{COMMIT}/data/"
LOCAL_COPY_VARIABLE = "DPTEXT_JALAN_DIR"

NOTICE = f"""\
The Jalan sentences are the Japanese Realistic Textual Entailment Corpus (Yuta Hayashibe,
LREC 2020), provided by Recruit Co., Ltd. at {HOME_PAGE}
Its sentiment labels were given by crowd workers.
Licence: CC BY-NC-SA 4.0 (https://creativecommons.org/licenses/by-nc-sa/4.0/).
It is for non-commercial use only. Give this credit, and share adaptations on the same terms.
Its text may not be published beyond reasonable examples, even in a paper."""

# File name -> SHA-256 at COMMIT.
FILES: dict[str, str] = {
    "pn.tsv": "7c3ab858d2b4e72563718d80bebc5fd75daf59c91993e712be45f2014c664c1f",
    "rte.lrec2020_me.tsv": "7f7c3ec089e35c05ee1acdd3ff4e41b82347c22efc7f0c1111ba22b0b00e0b70",
    "rte.lrec2020_mlm.tsv": "b782f34a7cd8f0dc234649e15299a527cdfd4dbeacfa39f8901f49d01af51892",
    "rte.lrec2020_sem_long.tsv": "ba751e24a85521b899f8296c1219ce413b6c97ffb773cfc86550c7e767a564d3",
    "rte.lrec2020_sem_short.tsv": "66fa5ff7fb05dc7da5c3f9d0b10e7d8253c8260e1d8b6902738b4f4889eeb78b",  # noqa: E501
    "rte.lrec2020_surf.tsv": "223d9467d928af9eaaa4727560810334bed01e13d938f6813a1d013beac8cfbc",
    "rte.nlp2020_append.tsv": "c1e8d1df561f1f9d5e3a51755efd243d177b68d1507239980f6b4678ea9f3d71",
    "rte.nlp2020_base.tsv": "bd658bcac0acc385da6447d23ceed422860ed4ef5227ffd2981f4529c30d08b8",
}
