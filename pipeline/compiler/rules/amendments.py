"""«Убери фильтр по акции», «а без?», «я про кластер»: a follow-up takes a part away or reads it otherwise."""

from dataclasses import replace

from pipeline.compiler.problems import NotUnderstood
from pipeline.compiler.sentence import Sentence
from pipeline.compiler.wording import summary
from pipeline.link.mentions import Mention
from pipeline.query.flat import Condition, Query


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
            sentence.claim(word, target, target and sentence.after(target, "condition"))
            query = changed
    return query


def read_widening(sentence: Sentence, query: Query) -> Query:
    """«А по всей компании?» and «а всего?» drop a condition. Of several, the user says which."""
    said = [mention for mention in sentence.free() if mention.kind != "further"]
    one_row = not (query.groups or query.grain or len(query.periods) > 1)
    one_row = one_row and all(len(condition.values) < 2 for condition in query.conditions)
    totals = one_row and len(said) == 1 and said[0].kind in ("total", "overall")
    if not query.conditions or not (totals or sentence.has("everywhere")):
        return query
    if query.share:
        raise NotUnderstood(*said)
    sentence.take("total", "overall")
    wider = (replace(query, conditions=tuple(c for c in query.conditions if c != old)) for old in query.conditions)
    return sentence.choose(said[0].text, {summary(choice, sentence.context): choice for choice in wider})


def read_amendment(sentence: Sentence, query: Query) -> Query:
    said = [mention for mention in sentence.free() if mention.kind not in ("further", "correction")]
    if len(said) != 1 or not sentence.follows:
        return query
    changes = {
        old: new for old in query.conditions if (new := _amended(sentence, said[0], old)) and new.ref != query.share
    }
    if len(changes) != 1:
        return query
    sentence.claim(said[0])
    return replace(query, conditions=tuple(changes.get(old, old) for old in query.conditions))


def _amended(sentence: Sentence, word: Mention, old: Condition) -> Condition | None:
    if word.kind == "without" and sentence.has("further") and old.kind in ("filter", "flag") and not old.negated:
        return replace(old, negated=True, lacking=True)
    if word.kind != "dimension" or "by" in word.lead or not sentence.has("correction") or old.kind != "values":
        return None
    values = sentence.context.knowledge.values
    holding = (ref for ref in sentence.scope.named(word) if all(value in values.of(ref) for value in old.values))
    return next((replace(old, ref=ref) for ref in holding if ref != old.ref), None)
