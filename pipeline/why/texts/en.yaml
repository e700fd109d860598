rose: "{metric} rose to {figure} in {now}: {change} ({moved}) against {before}."
fell: "{metric} fell to {figure} in {now}: {change} ({moved}) against {before}."
same: "{metric} for {now}: {figure}, the same as for {before}."
segment: "“{value}” ({column}) stands out most: {change}, or {own}, while all the rest moved {rest}."
ratio: "“{value}” ({column}) stands out most: it moved {own} and contributed {change}."
mix: "The shift in mix between groups gave {mix}, and changes within groups gave {rate}."
even: The change is spread evenly, and no group stands out.
even_inside: Within that group the change is spread evenly.
deeper: "Within it, “{value}” ({column}) is the most notable: {own}."
no_cause: This shows where it happened, not what caused it.
cannot_split: “{metric}” is not a sum of parts, so I cannot split its change. You can compare two periods by any breakdown instead.
nothing_to_compare: One of the two periods has no data, so there is nothing to compare.
points: pp
drill: "Look into {value}"
drill_says: "Why, only {column} {value}"
