table: trips
title: Trips
key: [trip_id]
time: day
metrics:
  fares: {title: Fares, sql: SUM(fare), unit: £}
  trips: {title: Trips, sql: "SUM(CASE WHEN status = 'Done' THEN 1 ELSE 0 END)"}
  bookings: {title: Bookings, sql: COUNT(*)}
columns:
  trip_id: {title: Trip number, role: id}
  day: {title: Trip date, role: time}
  origin: {title: Origin, role: dimension, direction: from}
  destination: {title: Destination, role: dimension, direction: to}
  status: {title: Status, role: dimension, aliases: {Cancelled: [cancellation]}}
  channel: {title: Channel, role: dimension}
  fare: {title: Fare, role: measure}
