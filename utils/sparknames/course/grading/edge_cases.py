"""Edge-case values on which every answer is compared with the solution.

Values are keyed by kind, and an exercise can omit a kind with `excluded_kinds`. A kind has groups
of confusable spellings, and pairs are formed within a group. Limit each group to its own kind of
difference, and use a name that no other group has, so that join feedback stays readable.
"""

from collections.abc import Mapping, Sequence
from string import digits, punctuation

EdgeCasesByKind = Mapping[str, Sequence[Sequence[str | None]]]

WHITE_SPACE_KINDS = ("tabs", "other spaces", "line breaks")
"""The kinds that are unspecified when a task says only "spaces" or "trim"."""

_BLANK_GROUPS = [("", " ", "   ", None)]
_LONG_NAME = "Adolph Blaine Charles David Earl Frederick Gerald Hubert Irvin John Kenneth " * 4

NAMES: EdgeCasesByKind = {
    "plain": [("X",), ("Li",), ("Ana Maria de la Cruz",), ("王芳",), ("ليلى",), ("דוד לוי",)],
    "null": [(None, "Una"), ("null", "NULL", None), ("None", None)],
    "blank": _BLANK_GROUPS,
    "repeats": [
        ("Ada",) * 3,
        ("L\u00e9a",) * 2,
        ("Noe\u0308l",) * 2,
        ("Gil ",) * 2,
        ("UMA",) * 2,
        ("Bartholomew Fitzgerald-Hughes",) * 2,
    ],
    "case": [
        ("Bob", "BOB", "bob"),
        ("\u00c9va", "\u00c9VA", "\u00e9va"),
        ("Олег", "ОЛЕГ"),
        ("McKay", "Mckay"),
        (" TED", "ted "),
    ],
    "special case": [("Wei\u00df", "WEISS", "weiss"), ("ΣΟΦΟΣ", "σοφος", "σοφοσ"), ("\u00dfa",)],
    "dotted i": [
        ("K\u0131r", "Kir", "KIR", "K\u0130R"),
        ("\u0130lker", "ilker", "Ilker"),
        ("Ay\u015fe Nur \u0130\u011fdir I\u015f\u0131kl\u0131",),
    ],
    "capital sharp s": [("Gro\u00df", "GRO\u1e9e")],
    "padding": [
        ("Eve", " Eve", "Eve ", "  Eve   "),
        (" Alexandra Richardson ",),
        (" o",),
        ("Bi ",),
    ],
    "inner spaces": [("Jo Lee", "Jo  Lee", "JoLee", "Jo   Lee"), ("A B  C  D",)],
    "tabs": [("Max", "\tMax", "Max\t"), ("Al Wu", "Al\tWu", "Al \t Wu"), ("\t \tTy\t \t",)],
    "other spaces": [
        ("Kai", "Kai\u00a0", "\u00a0Kai", "\u3000Kai", "Kai\u3000", "\u2003Kai\u202f"),
        ("Ed Ng", "Ed\u00a0Ng", "Ed\u3000Ng", "Ed\u2009Ng", "Ed \u00a0Ng"),
        ("\u3000 Lu \u3000",),
        (" \u3000\t\u00a0" * 3 + "Mo" + "\u00a0\t\u3000 " * 3,),
        ("\u00a0\u3000",),
    ],
    "line breaks": [("Sam", "Sam\n", "\nSam"), ("Pat Ott", "Pat\r\nOtt", "Pat\u2028Ott")],
    "format characters": [
        ("Omar", "Om\u200bar", "\ufeffOmar", "Om\u00adar", "Omar\u200d", "\u200eOm\u2060ar"),
        ("Bo Ek", "Bo \u200b Ek", "\u200c Bo Ek \u202c"),
        ("Chlo\u00e9", "Chloe\u200b\u0301"),
        ("Noa", "No\U000e0041a"),
        ("\u200b",),
    ],
    "other invisibles": [("Ida", "Ida\ufe0f", "I\x07da", "Ida\u3164")],
    "accents": [
        ("Ren\u00e9", "Rene", "Ren\u00e8", "RENE"),
        ("S\u00f8ren", "Soren"),
        ("M\u00fcller", "Mueller", "Muller"),
        ("\u015eule", "Sule"),
        ("\u00c2dem", "Adem"),
        ("\u01fersted",),
        ("\u0141\u00f3d\u017a",),
    ],
    "rare marks": [("Ba\u1dc4",), ("A\u20dd",), ("7\u0301",), ("\u0301",), ("\u025b\u0303",)],
    "marks of other scripts": [
        ("Зайка", "Заика"),
        ("Фёдор", "Федор", "ФЕДОР"),
        ("ガク", "カク"),
        ("सीमा", "सोमा"),
        ("Άννα", "Αννα"),
        ("\u0639\u064f\u0645\u0631", "\u0639\u0645\u0631"),
        ("Le\u00f3n Йорк",),
    ],
    "conjuncts": [("लक्ष्मी",), ("कृष्णा",)],
    "decomposed": [
        ("Ine\u0300s", "In\u00e8s"),
        ("\u00d6mer", "O\u0308mer", "o\u0308mer"),
        ("\u1107\u1161\u11a8\u1109\u116e", "\ubc15\uc218"),
        ("\u30ad\u3099\u30f3", "\u30ae\u30f3"),
        ("Yve\u0300s ", "Yv\u00e8s "),
        ("Ame\u0301lie Marie-Ange Dupont",),
        ("Nu\u0301n\u0303ez", "N\u00fan\u0303ez", "Nu\u0301\u00f1ez"),
    ],
    "mark order": [
        ("Vie\u0302\u0323t", "Vie\u0323\u0302t", "Vi\u00ea\u0323t", "Vi\u1ec7t"),
        ("x\u0307\u0323", "x\u0323\u0307"),
        ("\u0628\u0651\u064e", "\u0628\u064e\u0651"),
        ("Lu\u0308\u0301", "Lu\u0301\u0308"),  # Same combining class, so not equivalent.
    ],
    "singletons": [
        ("\u212bke", "A\u030ake", "\u00c5ke"),
        ("\ufa19\u7530", "\u795e\u7530"),
        ("\u095b", "\u091c\u093c"),  # A composition exclusion: NFC makes it longer.
    ],
    "width": [
        ("\uff32\uff49\uff4f", "Rio", "rio", "\uff32\uff29\uff2f", "R\uff49o"),
        ("\uff80\uff9e\uff72", "\u30c0\u30a4"),
        ("\uff39\uff55",) * 2,
        ("\uff2aoy ", "Joy "),
    ],
    "ligatures": [
        ("Ra\ufb01", "Rafi"),
        ("\ufb02o", "Flo"),
        ("\ufb01e\u0301", "\ufb01\u00e9", "fi\u00e9"),
        ("Cli\ufb00 Gri\ufb03ths-Jones",),
    ],
    "superscripts": [
        ("M\u00b3", "M3"),
        ("Leo \u2163", "Leo IV"),
        ("M\u00aa Luz", "Ma Luz"),
        ("5\u00b5",),
    ],
    "styled letters": [("\U0001d400my", "Amy", "amy"), ("\u210cugo", "hugo")],
    "astral letters": [
        ("\U00020bb7\u7530", "\u5409\u7530"),
        ("\U00010400\U00010428", "\U00010428\U00010428"),
        ("\U00020bb7" * 6,),
        ("\U00020bb7",),
    ],
    "emoji": [
        ("Zed", "Zed\U0001f642"),
        ("\U0001f642",),
        ("A\U0001f44d\U0001f3fdbc",),
        ("\U0001f1ec\U0001f1e7abc",),
    ],
    "one inside another": [
        ("Ana", "Diana", "Anabel", "Mariana Paz"),
        ("Wen Yi", "Yi Wen", "Wen"),
        ("Jon", "John"),
    ],
    "digits": [
        ("Tom", "Tom2", "2Tom", "Tom3"),
        ("42", "042"),
        *((digit,) for digit in digits),
        ("\u0667",),
    ],
    "dots": [("J. Roy", "J Roy", "Jo Roy"), ("Roy Jr.",), (".",)],
    "pattern characters": [
        ("Aba", "A.a", "A_a", "A%a", "Ab*a", "A[b]a", "^Aba$", "Aba|x"),
        *((f"{symbol}Ivy{symbol}",) for symbol in punctuation),
        ("Iv\\y $1",),
        ("tut",),  # \t and \u become these letters when the backslash is lost.
    ],
    "punctuation": [
        ("O'Neil", "O\u2019Neil", "O\u00b4Neil", "ONeil", "O-Neil"),
        ("An-Qi", "An\u2013Qi", "An\u2011Qi", "An Qi", "AnQi"),
        ("D\u00b4\u00c1vila", "D'Avila"),
        ("Kim, Su", "Kim Su"),
    ],
    "rare punctuation": [
        ("D'Eon", "D\u2018Eon", "D\u02bcEon"),
        ("Ha-Ri", "Ha\u2010Ri", "Ha\u2014Ri"),
    ],
    "placeholders": [("-", "-", "?", "---", "_", "' -"), ("\u2013", "\u2019")],
    "mixed scripts": [
        ("Alex", "\u0410lex", "Al\u0435x", "Ale\u0445", "\u0391lex"),
        *(
            (text,)
            for text in ["\u00e9ж", "ж\u00e9", "ёa", "aЇ", "ŁЖ", "Ωж", "жΩ", "Ян-Jan", "Я1a"]
        ),
    ],
    "long": [
        (_LONG_NAME + "Sr", _LONG_NAME + "Jr"),
        *(("Maximilian Featherstone"[:length],) for length in (19, 20, 21, 22)),
    ],
}

COUNTRY_CODES: EdgeCasesByKind = {
    "plain": [("FR",), ("UK",), ("USA",), ("F",), ("BG",), ("GE",), ("BB",), ("РФ",), ("中",)],
    "null": [(None,), ("NA",), ("null",)],
    "blank": _BLANK_GROUPS,
    "case": [("GB", "gb", "gB"), ("\u00e5l", "\u00c5L")],
    "special case": [("\u00df",)],
    "dotted i": [("\u0130T",)],
    "padding": [("  GB", "GB   ", "  gb  "), (" F ",), (" usa ",)],
    "inner spaces": [("G B",), ("U  S",)],
    "tabs": [("\tGB", "GB\t")],
    "other spaces": [("GB\u00a0", "\u3000GB", " \u2003gb\u3000 "), ("U\u00a0S",), ("\u00a0",)],
    "line breaks": [("GB\n",)],
    "format characters": [("G\u200bB",)],
    "accents": [("\u011eB",)],
    "decomposed": [("A\u030aL",), ("E\u0301",)],
    "width": [("\uff27\uff22", "\uff47b")],
    "ligatures": [("\ufb01",)],
    "styled letters": [("\U0001d420\U0001d41b",)],
    "astral letters": [("\U00020bb7",), ("\U00020bb7\U00020bb7",)],
    "one inside another": [("GBR", "XGB", "XGBX", "G", "B", "GBGB", "GB GB", "en GB", "en-GB")],
    "digits": [("44",), ("GB1",), ("826",)],
    "dots": [("G.B.", "GB.", "..")],
    "pattern characters": [("G.", "G_", "%", "G*", "-", "??")],
    "long": [("United Kingdom",)],
}

EMAILS: EdgeCasesByKind = {
    "plain": [("a@b.co",), ("bo@localhost",), ("li@例え.example",), ("li@a-b.example",)],
    "null": [(None, "una@example.com")],
    "blank": _BLANK_GROUPS,
    "case": [("bob@x.org", "BOB@x.org", "bob@X.ORG"), ("\u00e9va@x.org", "\u00c9VA@x.org")],
    "special case": [("wei\u00df@x.org", "WEISS@x.org")],
    "padding": [("eve@x.org", "  eve@x.org", "eve@x.org  ", " EVE@x.org ")],
    "inner spaces": [("jo@x.org", "j o@x.org", "jo@ x.org", "jo@  x.org")],
    "tabs": [("max@x.org", "\tmax@x.org")],
    "other spaces": [("kai@x.org", "kai@x.org\u00a0")],
    "format characters": [("om@x.org", "om@x\u200b.org")],
    "accents": [("zoe@cafe.org", "zo\u00eb@cafe.org", "zoe@caf\u00e9.org")],
    "decomposed": [("a@cafe\u0301.org", "a@caf\u00e9.org")],
    "width": [("ken@x.org", "ken@\uff58.org", "ken\uff20x.org")],
    "astral letters": [("\U00020bb7@x.org", "\u5409@x.org")],
    "one inside another": [
        ("ana@x.co", "diana@x.co", "ana@x.com", "ana@mail.x.co", "ana", "x.co", "@x.co", "ana@"),
    ],
    "digits": [("tom@x.org", "tom1@x.org", "tom2@x.org", "tom@x1.org")],
    "dots": [("a.b@x.org", "ab@x.org", "acb@x.org", "a.b@x.org.")],
    "pattern characters": [("al@x.org", "a_@x.org", "a%@x.org", "al+shop@x.org", "a-l@x.org")],
    "long": [["ana@" + "mail." * 12 + top_level_domain for top_level_domain in ("org", "com")]],
}

PRODUCT_CODES: EdgeCasesByKind = {
    "plain": [("BKS-2023-2023",), ("TOY-1999-0000",), ("HOM-2025-1200",), ("ELC-2024-9999",)],
    "null": [(None,)],
    "blank": [("",)],
    "case": [("elc-2024-0007",)],
    "astral letters": [("\U00020bb7AB-2024-0315",)],
    "digits": [("123-2024-5678",)],
    "cut short": [("T",), ("TOY",), ("TOY-",), ("TOY-20",), ("TOY-2024-",)],
}

FORMS: EdgeCasesByKind = {
    "plain": [("NFC",), ("NFD",), ("NFKC",), ("NFKD",)],
    "null": [(None,)],
    "case": [("nfc", "nfd", "nfkc", "nfkd", "Nfd", "nFkC", "Nfkd")],
    "bad forms": [
        ("", " ", " NFC", "NFD ", "N FC", "\uff2e\uff26\uff23"),
        ("NFX", "NF", "NFK", "FC", "C", "NFKX", "NFCD", "NFKKC", "XNFC", "NFC1", "NFC,NFD"),
        ("NF.", "NF_", "NF%", "NF|", "NFKC_CF", "null"),
    ],
}

COMMENTS: EdgeCasesByKind = {
    "plain": [("Thanks",), ("Can I return it?",), ("My money back, please",), ("返金",)],
    "null": [(None,)],
    "blank": _BLANK_GROUPS,
    "case": [("refund", "REFUND", "ReFuNd", "a rEFUND")],
    "padding": [("  refund  ",)],
    "inner spaces": [("re fund",), ("More funds",)],
    "line breaks": [("Hello\nrefund\nThanks",)],
    "format characters": [("re\u00adfund",)],
    "accents": [("r\u00e9fund",), ("Zoe\u0308: refund",)],
    "width": [("\uff52efund",)],
    "emoji": [("\U0001f621refund",)],
    "one inside another": [
        ("funding", "refuse", "refun", "efund", "defund", "refunds", "nonrefundable", "no refund"),
        ("refund, refund", "refound", "fund re"),
    ],
    "digits": [("refund2", "2refund", "ref0nd")],
    "dots": [("re.fund", "re-fund", "(refund)")],
    "pattern characters": [("r.fund", "%", ".*")],
    "long": [(_LONG_NAME + "refund",)],
}

EDGE_CASES_BY_COLUMN: Mapping[str, EdgeCasesByKind] = {
    "name": NAMES,
    "country_code": COUNTRY_CODES,
    "email": EMAILS,
    "product_code": PRODUCT_CODES,
    "form": FORMS,
    "comment": COMMENTS,
}
