"""Finds texts that can have no tag: non-answers, gibberish, and languages the model cannot read."""

from dataclasses import dataclass

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse
from graphcat.methods.base import Embed
from graphcat.text.language import foreign_language

# A multilingual model knows these in its other languages too.
_NON_ANSWERS = (
    *("N/A", "na", "Not applicable", "None", "Nil", "Nothing", "Nothing at all", "Nothing to add"),
    *("No", "Nope", "Yes", "No comment", "No idea", "I don't know", "Not sure", "See above"),
    *("Same as above", "I can't think of anything", "test"),
)
_GIBBERISH = ("asdfgh jkl", "qwerty uiop", "xjqz wvkp", "sdfsdf dfgdfg", "zxcvb nm", "hjkhjk fghfg")
_NON_ANSWER_WORDS = 6  # a longer text says something


@dataclass
class Screen:
    non_answers: np.ndarray
    gibberish: np.ndarray
    english_only: bool

    @classmethod
    def of(cls, embed: Embed, *, english_only: bool) -> "Screen":
        return cls(embed(_NON_ANSWERS), embed(_GIBBERISH), english_only)

    def flaws(
        self, index: Index, embeddings: np.ndarray, topics: np.ndarray, known: Sparse
    ) -> list[str]:
        """Why each text can have no tag, or nothing. `topics` are vectors of real subjects.

        `known` holds each text's terms that the collection also has.
        """
        embeddings = embeddings.astype(np.float64)
        to_topic, to_non_answer, to_gibberish = (
            1 - (embeddings @ vectors.T).max(axis=1)
            for vectors in (topics, self.non_answers, self.gibberish)
        )
        is_word = np.array([any(map(str.isalpha, word)) for word in index.words])
        shares_a_word = np.diff(known.indptr) > 0
        flaws = []
        for row in range(len(index)):
            tokens = index.tokens[index.span(row)][:400]
            words = [index.words[token] for token in tokens[is_word[tokens]].tolist()]
            if not words:
                flaws.append("It has no words to go by.")
            elif self.english_only and (language := foreign_language(words)):
                flaws.append(
                    f"Its language ({language}) is one that the English model cannot read. "
                    "A multilingual --model can."
                )
            elif len(words) <= _NON_ANSWER_WORDS and to_non_answer[row] < to_topic[row] / 2:
                flaws.append('It is a non-answer, such as "N/A".')
            elif not shares_a_word[row] and to_gibberish[row] < 0.9 * to_topic[row]:
                flaws.append("It looks like gibberish.")
            else:
                flaws.append("")
        return flaws
