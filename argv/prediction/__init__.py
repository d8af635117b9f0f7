"""Language models as subjects: questions with executed ground truth, and the accuracy of the answers."""
