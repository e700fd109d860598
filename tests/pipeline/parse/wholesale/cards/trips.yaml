table: trips
title: Trips
time: day
metrics:
  fares: {title: Fares, sql: SUM(fare)}
columns:
  day: {title: Trip date, role: time}
  origin: {title: Origin, role: dimension, direction: from}
  destination: {title: Destination, role: dimension, direction: to}
  fare: {title: Fare, role: measure}
