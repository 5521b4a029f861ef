import pyarrow as pa
import pytest

from dptext._errors import DptextError
from dptext._text import tagging
from dptext._text.blocks import read_blocks, tag_shard
from dptext._text.tokens.cutting import cut


def stored(store):
    return {path.name: path.stat().st_ino for path in store.iterdir()}


def read(texts, store):
    return pa.concat_tables(read_blocks(texts, store))


@pytest.mark.parametrize("shards", [1, 3, 50])
def test_any_number_of_shards_gives_the_corpus_in_order(corpus, tmp_path, shards):
    texts = corpus[:2500]
    for shard in reversed(range(shards)):
        tag_shard(texts, tmp_path / "タグ 付け", shard, shards, "dictionary")
    assert read(texts, tmp_path / "タグ 付け") == tagging.tag(texts, "dictionary")


def test_shares_are_disjoint_and_balanced(corpus, tmp_path):
    sizes = {f"{block.digest}.parquet": block.size for block in cut(corpus)}
    for shard in range(2):
        tag_shard(corpus, tmp_path / str(shard), shard, 2, "dictionary")
    first, second = (sum(sizes[name] for name in stored(tmp_path / s)) for s in "01")
    assert first + second == sum(sizes.values())
    assert abs(first - second) <= max(sizes.values())


@pytest.mark.parametrize("repeats", [1, 20])
@pytest.mark.parametrize("at", [0, 20_000, 50_000])
def test_new_reviews_change_few_blocks(repeats, at):
    texts = [f"{number}号室に泊まった。" * repeats for number in range(50_000)]
    before = {block.digest for block in cut(texts)}
    texts[at:at] = ["新しい感想"] * 3
    assert len(before) > 30
    assert 1 <= len({block.digest for block in cut(texts)} - before) <= 4


def test_block_size_is_capped_even_if_no_review_is_a_boundary():
    assert max(len(block.texts) for block in cut([""] * 20_000)) <= 5000


def test_the_name_tells_where_reviews_end():
    assert next(cut(["宿", "泊"])).digest != next(cut(["宿泊", ""])).digest


def test_an_interrupted_shard_keeps_what_it_finished(corpus, tmp_path, monkeypatch):
    real_tag, calls = tagging.tag, []

    def interrupted_on_the_third_block(texts, tagger):
        calls.append(len(texts))
        if len(calls) == 3:
            raise KeyboardInterrupt
        return real_tag(texts, tagger)

    monkeypatch.setattr(tagging, "tag", interrupted_on_the_third_block)
    with pytest.raises(KeyboardInterrupt):
        tag_shard(corpus, tmp_path, 0, 1, "dictionary")
    finished = stored(tmp_path)
    assert len(finished) == 2
    for _ in range(2):
        tag_shard(corpus, tmp_path, 0, 1, "dictionary")
    assert finished.items() <= stored(tmp_path).items()
    assert len(calls) == len(list(cut(corpus))) + 1


@pytest.mark.parametrize("kept_bytes", [0, 300])
def test_a_short_file_is_refused_and_tagged_again(written, tmp_path, kept_bytes):
    tag_shard(written, tmp_path, 0, 1, "dictionary")
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:kept_bytes])
    with pytest.raises(DptextError, match="missing or damaged"):
        read(written, tmp_path)
    tag_shard(written, tmp_path, 0, 1, "dictionary")
    assert read(written, tmp_path).num_rows == len(written)


def test_every_shard_reports_all_blocks_and_new_rows_tag_little(corpus, tmp_path):
    digests = tag_shard(
        pa.chunked_array([corpus[:7], corpus[7:4900]]), tmp_path, 0, 1, "dictionary"
    )
    assert digests == [block.digest for block in cut(corpus[:4900])]
    before = stored(tmp_path)
    assert tag_shard(corpus, tmp_path, 0, 1, "dictionary")[: len(digests) - 1] == digests[:-1]
    assert 1 <= len(stored(tmp_path).items() - before.items()) <= 2


def test_bad_arguments(tmp_path):
    with pytest.raises(DptextError, match="from 0"):
        tag_shard(["宿"], tmp_path, 2, 2, "dictionary")
    with pytest.raises(DptextError, match="Review 2 is not text"):
        tag_shard(["宿", None], tmp_path, 0, 1, "dictionary")
