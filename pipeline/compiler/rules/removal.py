"""«Убери фильтр по акции», "drop the margin": a follow-up takes a part away."""

from dataclasses import replace

from pipeline.compiler.problems import NotUnderstood
from pipeline.compiler.sentence import Sentence
from pipeline.query import Query


def read_removal(sentence: Sentence, query: Query) -> Query:
    """A value that was not a condition is left for the next rule, which excludes it."""
    for word in sentence.free("remove") if sentence.follows else ():
        target = sentence.after(word)
        if not target:
            if len(query.conditions) != 1:
                raise NotUnderstood(word)
            changed = replace(query, conditions=())
        elif target.kind == "value":
            values = {(hit.column, hit.value) for hit in target.hits if hit.fit != "part"}
            kept = (c for c in query.conditions if not all((c.ref, value) in values for value in c.values or [None]))
            changed = replace(query, conditions=tuple(kept))
        elif target.kind == "grain":
            changed = replace(query, grain=None)
        else:
            refs = {*sentence.scope.named(target), *(name.ref for name in target.names)}
            changed = replace(
                query,
                conditions=tuple(condition for condition in query.conditions if condition.ref not in refs),
                groups=tuple(group for group in query.groups if group not in refs),
                figures=tuple(figure for figure in query.figures if figure.ref not in refs) or query.figures,
            )
        if changed != query:
            sentence.claim(word, target)
            query = changed
    return query
