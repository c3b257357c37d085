Feature: Refund an order
  Scenario: It works
    Given 2 paid orders
    When I POST /api/orders/1/refund with a reason_code
    Then there is no error
  Scenario: It is late
    When I POST /api/undo with some data
    Then the status is 422
