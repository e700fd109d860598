# What rows belong to and are grouped by. Nouns stand in the singular, and are found in any form.
#   words: what people call it. A column named by one of them gets the others as synonyms. The first of each language is a title
#   also:  other names of such a column, which nobody would ask by, or which are narrower
#   near:  what people say for it when the table has nothing closer
#   is:    event (happens once, on one day), sale (an event that brings revenue), staff, customer,
#          goods (stands in for the product where there is none), thing, or attribute

order:
  is: sale
  words: [order, заказ]
  also: [sales order, customer order, заказ клиента, заказ покупателя, ord, posting, отправление]
  near: [receipt, transaction, purchase, чек, покупка, сделка]
receipt:
  is: sale
  words: [receipt, basket, чек, корзина]
  also: [check, cheque, bill, кассовый чек, чек ккм, чеков]
  near: [order, transaction, purchase, trip, заказ, покупка, транзакция]
invoice:
  is: sale
  words: [invoice, счет, накладная, инвойс]
  also: [inv, счет фактура, упд, реализация, документ реализации]
  near: [order, receipt, transaction, purchase, заказ, чек, покупка]
sale: {is: sale, words: [sale, продажа], near: [order, transaction, deal, receipt, invoice, заказ, сделка, чек, покупка, накладная, отгрузка]}
deal: {is: event, words: [deal, opportunity, сделка]}
booking: {is: sale, words: [booking, reservation, бронирование, бронь]}
rental: {is: sale, words: [rental, аренда, прокат]}
transaction:
  is: event
  words: [transaction, транзакция, операция]
  also: [txn, trx, trans]
  near: [order, receipt, purchase, заказ, чек, покупка]
document: {is: event, words: [document, документ], also: [doc, регистратор]}
payment: {is: event, words: [payment, платеж, оплата]}
purchase: {is: event, words: [purchase, закупка], also: [purchase order, po, заказ поставщику], near: [order, заказ, покупка]}
shipment: {is: event, words: [shipment, delivery, отгрузка, доставка], also: [consignment, parcel, посылка, поставка, перевозка]}
transfer: {is: event, words: [transfer, перемещение, перевод]}
trip: {is: event, words: [trip, ride, поездка]}
flight: {is: event, words: [flight, рейс]}
visit: {is: event, words: [visit, визит, посещение]}
session: {is: event, words: [session, сессия, сеанс]}
appointment: {is: event, words: [appointment, прием, запись]}
call: {is: event, words: [call, звонок]}
ticket: {is: event, words: [ticket, request, заявка, обращение, тикет]}
lead: {is: event, words: [lead, лид], near: [заявка]}
claim: {is: event, words: [claim, complaint, претензия, жалоба], also: [рекламация]}
incident: {is: event, words: [incident, инцидент]}
review: {is: event, words: [review, отзыв]}
return: {is: event, words: [return, возврат]}
loan: {is: event, words: [loan, кредит, заем]}
task: {is: event, words: [task, задача]}

customer:
  is: customer
  words: [customer, client, buyer, клиент, покупатель, заказчик]
  also: [cust, shopper, household, consumer, контрагент, counterparty, плательщик]
user: {is: customer, words: [user, пользователь], near: [customer, client, клиент, покупатель]}
member: {is: customer, words: [member, участник], near: [customer, client, клиент]}
subscriber: {is: customer, words: [subscriber, абонент, подписчик], near: [customer, client, клиент]}
guest: {is: customer, words: [guest, гость], near: [customer, client, клиент]}
patient: {is: customer, words: [patient, пациент], near: [customer, client, клиент]}
student: {is: customer, words: [student, студент, ученик], also: [pupil, слушатель]}
passenger: {is: customer, words: [passenger, пассажир]}
borrower: {is: customer, words: [borrower, заемщик], near: [customer, client, клиент]}
candidate: {is: customer, words: [candidate, applicant, кандидат, соискатель]}

employee:
  is: staff
  words: [employee, staff, сотрудник, работник]
  also: [emp, empl, worker, staff member, персонал, исполнитель]
  near: [manager, salesperson, sales rep, rep, agent, менеджер, продавец]
salesperson:
  is: staff
  words: [salesperson, sales rep, rep, торговый представитель, торгпред]
  also: [sales person, salesman, sales representative, representative, sales agent, support rep, sales manager, менеджер по продажам]
  near: [manager, employee, agent, seller, менеджер, сотрудник, продавец]
manager:
  is: staff
  words: [manager, менеджер]
  also: [mgr, regional manager, account manager, supervisor, руководитель, ответственный, супервайзер]
  near: [employee, salesperson, sales rep, сотрудник, продавец]
person: {is: staff, words: [person], near: [manager, employee, менеджер, сотрудник]}
agent: {is: staff, words: [agent, operator, оператор, агент], near: [employee, сотрудник]}
cashier: {is: staff, words: [cashier, кассир], near: [employee, сотрудник]}
waiter: {is: staff, words: [waiter, официант], near: [employee, сотрудник]}
courier: {is: staff, words: [courier, курьер]}
driver: {is: staff, words: [driver, водитель]}
doctor: {is: staff, words: [doctor, physician, врач, доктор]}
teacher: {is: staff, words: [teacher, instructor, преподаватель, учитель], also: [tutor, trainer, coach, тренер]}
specialist: {is: staff, words: [specialist, technician, специалист, мастер], near: [employee, сотрудник]}
actor: {is: staff, words: [actor, актер]}
director: {is: staff, words: [director, директор, режиссер]}
player: {is: staff, words: [player, athlete, игрок, спортсмен]}
recruiter: {is: staff, words: [recruiter, рекрутер]}

product:
  is: thing
  words: [product, item, sku, товар, продукт, номенклатура]
  also: [drug, medicine, препарат, лекарство, prod, item purchased, product detail, goods, article, артикул, артикул продавца, артикул поставщика, nm, asin, продукция, изделие]
  near: [позиция]
service: {is: goods, words: [service, услуга]}
dish: {is: goods, words: [dish, блюдо], also: [menu item], near: [product, item, товар]}
store:
  is: thing
  words: [store, shop, outlet, магазин, торговая точка, точка]
  also: [тт, точка продаж]
  near: [branch, филиал]
branch: {is: thing, words: [branch, филиал, отделение], near: [store, shop, office, магазин, офис]}
office: {is: thing, words: [office, офис]}
restaurant: {is: thing, words: [restaurant, cafe, ресторан, кафе], near: [store, точка]}
pharmacy: {is: thing, words: [pharmacy, аптека], near: [store, точка]}
mall: {is: thing, words: [mall, shopping mall, торговый центр, тц], near: [store, магазин]}
till: {is: thing, words: [till, register, касса], also: [cash register, ккм]}
clinic: {is: thing, words: [clinic, hospital, клиника, больница]}
hotel: {is: thing, words: [hotel, отель, гостиница]}
warehouse: {is: thing, words: [warehouse, depot, склад], also: [wh, distribution center, рц]}
factory: {is: thing, words: [factory, plant, завод, фабрика]}
supplier: {is: thing, words: [supplier, vendor, поставщик], also: [вендор]}
manufacturer: {is: thing, words: [manufacturer, producer, производитель], also: [maker, mfr, изготовитель], near: [vendor, supplier, поставщик]}
seller: {is: staff, words: [seller, merchant, продавец], also: [селлер], near: [salesperson, manager, менеджер]}
partner: {is: thing, words: [partner, партнер], near: [контрагент]}
dealer: {is: thing, words: [dealer, distributor, дилер, дистрибьютор], also: [reseller]}
carrier: {is: thing, words: [carrier, shipper, перевозчик, транспортная компания], also: [служба доставки]}
airline: {is: thing, words: [airline, авиакомпания], near: [carrier, перевозчик]}
airport: {is: thing, words: [airport, аэропорт]}
company: {is: thing, words: [company, organization, компания, организация], also: [firm, legal entity, юрлицо, фирма]}
account: {is: thing, words: [account, аккаунт], also: [расчетный счет, лицевой счет, банковский счет], near: [счет]}
bank: {is: thing, words: [bank, банк]}
contract: {is: thing, words: [contract, agreement, договор, контракт]}
subscription: {is: thing, words: [subscription, подписка], also: [абонемент]}
project: {is: thing, words: [project, проект]}
campaign: {is: thing, words: [campaign, кампания], also: [ad campaign, рекламная кампания]}
promotion: {is: thing, words: [promotion, promo, акция]}
vehicle: {is: thing, words: [vehicle, car, автомобиль, машина], also: [truck, транспортное средство]}
route: {is: thing, words: [route, маршрут]}
course: {is: goods, words: [course, учебный курс]}
vacancy: {is: thing, words: [vacancy, вакансия]}
book: {is: goods, words: [book, книга]}
film: {is: goods, words: [film, movie, фильм]}
game: {is: goods, words: [game, игра]}
track: {is: goods, words: [track, song, трек, песня, композиция]}
album: {is: thing, words: [album, альбом]}
playlist: {is: thing, words: [playlist, плейлист]}
artist: {is: thing, words: [artist, артист], also: [performer], near: [band, исполнитель, группа]}
author: {is: thing, words: [author, автор]}
publisher: {is: thing, words: [publisher, издатель, издательство]}

country: {is: attribute, words: [country, страна], also: [nation, country region]}
continent: {is: attribute, words: [continent, континент]}
region: {is: attribute, words: [region, регион], also: [macroregion, макрорегион, федеральный округ]}
state: {is: attribute, words: [state, province, штат, провинция], also: [state province], near: [region, регион]}
oblast: {is: attribute, words: [oblast, область], also: [субъект рф], near: [region, регион]}
county: {is: attribute, words: [county, округ]}
territory: {is: attribute, words: [territory, территория], near: [region, регион]}
market: {is: attribute, words: [market, рынок]}
city: {is: attribute, words: [city, town, город], also: [населенный пункт]}
district: {is: attribute, words: [district, район], also: [borough, neighborhood, neighbourhood]}
location: {is: attribute, words: [location, локация, местоположение]}
address: {is: attribute, words: [address, адрес]}
origin: {is: attribute, words: [origin, пункт отправления], also: [откуда]}
destination: {is: attribute, words: [destination, пункт назначения], also: [dest, куда]}
category:
  is: attribute
  words: [category, product category, product group, категория, категория товара, товарная группа, группа товаров]
  also: [item category, product line, номенклатурная группа, вид номенклатуры, группа номенклатуры, родитель номенклатуры, cat, level 1, уровень 1]
subcategory:
  is: attribute
  words: [subcategory, sub category, подкатегория, подгруппа]
  also: [product subcategory, product sub category, subgroup, level 2, уровень 2, предмет]
group: {is: attribute, words: [group, группа], near: [category, категория]}
type: {is: attribute, words: [type, kind, тип, вид]}
product_type: {is: attribute, words: [product type, item type, тип товара, вид товара], near: [type, тип, category, категория]}
genre: {is: attribute, words: [genre, жанр], near: [category, категория]}
brand: {is: attribute, words: [brand, бренд, марка, торговая марка], also: [make]}
model: {is: attribute, words: [model, модель]}
color: {is: attribute, words: [color, цвет], also: [colour]}
size: {is: attribute, words: [size, размер]}
style: {is: attribute, words: [style, стиль]}
class: {is: attribute, words: [class, класс]}
rating: {is: attribute, words: [rating, рейтинг]}
material: {is: attribute, words: [material, материал]}
collection: {is: attribute, words: [collection, коллекция]}
season: {is: attribute, words: [season, сезон]}
format: {is: attribute, words: [format, формат]}
media: {is: attribute, words: [media type, тип носителя], near: [format, формат]}
chain: {is: attribute, words: [chain, торговая сеть], also: [retailer, сеть]}
segment: {is: attribute, words: [segment, сегмент], also: [customer segment, сегмент клиента]}
industry: {is: attribute, words: [industry, sector, отрасль]}
channel: {is: attribute, words: [channel, sales channel, канал, канал продаж]}
source: {is: attribute, words: [source, источник], also: [utm source, traffic source, lead source], near: [channel, канал]}
platform: {is: attribute, words: [platform, платформа, площадка]}
marketplace: {is: attribute, words: [marketplace, маркетплейс], near: [platform, площадка]}
device: {is: attribute, words: [device, устройство]}
status: {is: attribute, words: [status, статус, состояние]}
stage: {is: attribute, words: [stage, этап, стадия]}
priority: {is: attribute, words: [priority, приоритет]}
reason: {is: attribute, words: [reason, cause, причина]}
topic: {is: attribute, words: [topic, subject, тема]}
tariff: {is: attribute, words: [tariff, тариф, тарифный план], also: [pricing plan, subscription plan]}
payment_method:
  is: attribute
  words: [payment method, payment type, способ оплаты, тип оплаты, вид оплаты]
  also: [payment, payment mode, tender, форма оплаты, метод оплаты, оплата]
shipping_method:
  is: attribute
  words: [shipping method, ship mode, shipping mode, delivery method, delivery type, способ доставки, тип доставки, вид доставки]
  also: [ship method, shipping type, shipment mode]
currency: {is: attribute, words: [currency, валюта], also: [ccy]}
department: {is: attribute, words: [department, dept, отдел, подразделение, департамент]}
division: {is: attribute, words: [division, business unit, дивизион, направление]}
team: {is: attribute, words: [team, команда, бригада]}
shift: {is: attribute, words: [shift, смена]}
job: {is: attribute, words: [job title, position, должность], also: [job, job role, role, designation, occupation, профессия]}
grade: {is: attribute, words: [grade, грейд], also: [job level, разряд]}
gender: {is: attribute, words: [gender, sex, пол]}
education: {is: attribute, words: [education, образование]}
marital_status: {is: attribute, words: [marital status, семейное положение]}
age_group: {is: attribute, words: [age group, возрастная группа]}
expense_item:
  is: attribute
  words: [expense item, cost item, статья, статья расходов, статья затрат]
  also: [expense category, expense type, статья ддс, статья бюджета]
  near: [category, категория]
cost_center: {is: attribute, words: [cost center, цфо, центр затрат]}
language: {is: attribute, words: [language, язык]}
composer: {is: attribute, words: [composer, композитор]}
date: {is: attribute, words: [date, дата]}
hire_date: {is: attribute, words: [hire date, дата приема, дата найма], also: [hired at, date of hire, joining date], near: [hired, принят, нанят]}
leaving_date: {is: attribute, words: [termination date, дата увольнения], also: [exit date], near: [terminated, уволен]}
ship_date: {is: attribute, words: [ship date, shipping date, дата отгрузки, дата отправки], also: [shipped date, shipped at], near: [shipped, отгружен]}
signup_date:
  is: attribute
  words: [signup date, registration date, дата регистрации]
  also: [registered at, signed up at]
  near: [signed up, registered, зарегистрирован]
