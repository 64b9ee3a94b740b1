"""Model tests in the style of unittest (chapter 6). pytest runs them too."""

import unittest

from cardgames.blackjack import Card, FaceCard


class TestFaceCard(unittest.TestCase):
    def setUp(self):
        self.jack = FaceCard(Card.Jack, Card.Clubs)
        self.queen = FaceCard(Card.Queen, Card.Hearts)
        self.king = FaceCard(Card.King, Card.Spades)

    def test_each_is_worth_ten(self):
        for card in (self.jack, self.queen, self.king):
            self.assertEqual(card.hardValue, 10)
            self.assertEqual(card.softValue, 10)

    def test_each_prints_its_letter(self):
        self.assertEqual(str(self.jack), " J♣")
        self.assertEqual(str(self.queen), " Q♡")
        self.assertEqual(str(self.king), " K♠")

    def test_the_queen_is_between_the_jack_and_the_king(self):
        self.assertLess(self.jack, self.queen)
        self.assertLess(self.queen, self.king)

    def test_a_ten_is_refused(self):
        with self.assertRaises(ValueError):
            FaceCard(10, Card.Clubs)
