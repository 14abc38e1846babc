repo: facebook/dinov2-small
revision: ed25f3a31f01632728cabb09d1542f84ab7b0056
terms: Apache-2.0
convert: dinov2
sha256: 732c641994202b21892a1999739a574e04f42b208767c3573bb6cfe6d1bcd3d9
bytes: 88202024
