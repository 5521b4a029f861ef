from markupsafe import Markup

from dptext._pages.wording import Text, Wording


def test_words_and_values_follow_the_language():
    name = Text("{room}", "{部屋}")
    assert Wording("en")("{} is {:.0%}", "{1:.0%}が{0}", name, 0.5) == "{room} is 50%"
    assert Wording("ja")("{} is {:.0%}", "{1:.0%}が{0}", name, 0.5) == "50%が{部屋}"
    assert Wording("ja")(name) == "{部屋}"


def test_lists_are_set_as_each_language_sets_them():
    assert [Wording().listed("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert (Wording("ja").listed("ab"), Wording("ja").quoted("ab")) == ("a、b", "「a」「b」")


def test_a_sentence_is_plain_text_unless_it_is_given_markup():
    say = Wording()
    assert say("<{}{}", "", "<i>", Markup("<b>")) == "&lt;&lt;i&gt;<b>"
    assert say.quoted(["<i>", Markup("<b>")]) == "“&lt;i&gt;” and “<b>”"
    assert say.quoted(["<i>"]) == "“<i>”"
    assert not isinstance(say.quoted(["<i>"]), Markup)


def test_an_entry_of_the_catalogue_is_filled_by_name():
    assert Wording("ja")("list.quoted", item=Text("bath", "{風呂}")) == "「{風呂}」"
    assert Text.of("unit.author.counted", count=12) == Text("12 authors", "12人")
