Feature: Sum
  Scenario: Two and two
    Then the sum is 4
