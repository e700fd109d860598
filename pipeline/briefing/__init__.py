"""Answers that are made of several queries: the briefing, and the pace against a plan. docs/reports.md describes them.

`cues` recognises a request for one, and `report` is the stored form of that request. `briefing` and `pace` gather the
figures, and the two modules named `*_reply` put them into words, a picture and buttons.
"""
