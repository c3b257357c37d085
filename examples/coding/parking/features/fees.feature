Feature: Parking fees
  `carpark.fees.fee(minutes)` gives what a driver pays, in whole euros.

  Scenario: A short stop is free
    Given a car that was parked for 15 minutes
    When the driver pays
    Then the fee is 0 euros

  Scenario: Each hour that was begun costs two euros
    Given a car that was parked for 61 minutes
    When the driver pays
    Then the fee is 4 euros

  Scenario: A long stay costs no more than the day rate
    Given a car that was parked for 600 minutes
    When the driver pays
    Then the fee is 12 euros
