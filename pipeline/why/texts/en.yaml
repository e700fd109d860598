segment: "“{value}” ({column:lower}) stands out: {change} ({own}), while all the rest moved {rest}."
ratio: "“{value}” ({column:lower}) stands out: it moved {own}, which is {change} of the overall figure."
mix: "The shift in mix between groups gave {mix}, and changes within groups gave {rate}."
even: "No group stands out: they differ by no more than their usual ups and downs. The largest contributions by {column:lower}: {named}."
largest: "The largest contributions by {column:lower}: {named}."
even_inside: Nothing stands out within that group.
deeper: "Within it, “{value}” ({column:lower}) stands out: {own}."
last_seen: The last day with data is {day}.
no_cause: This shows where it happened, not what caused it.
cannot_split: "I cannot split this change: the figure is not a sum of parts, or there is nothing left to split it by."
nothing_to_compare: One of the two periods has no data, so there is nothing to compare.
name_one: "These figures cannot be added into one. Please say which {keys:lower} you mean."
chart: "{name}: contributions by {column:lower}"
contributions: "Contributions by {column:lower}:"
contribution_heading: Contribution
mix_heading: From the shift in mix
rate_heading: From the change within
drill: "Look into {value}"
