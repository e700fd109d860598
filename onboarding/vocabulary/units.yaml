# What a quantity may be counted in. A sum whose name holds one of the words gets the others.

liters: {words: [liters, litres, liters sold, литры, объем в литрах, продано литров]}
gallons: {words: [gallons, gallons sold, галлоны]}
bottles: {words: [bottles, number of bottles, бутылки, количество бутылок, продано бутылок]}
boxes: {words: [boxes, number of boxes, коробки, количество коробок]}
packs: {words: [packs, number of packs, упаковки, количество упаковок]}
kilograms: {words: [kilograms, килограммы], also: [kg, кг]}
tons: {words: [tons, tonnes, тонны, тоннаж]}
nights: {words: [nights, number of nights, ночи, количество ночей]}
