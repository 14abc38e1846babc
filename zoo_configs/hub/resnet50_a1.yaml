repo: timm/resnet50.a1_in1k
revision: 767268603ca0cb0bfe326fa87277f19c419566ef
terms: Apache-2.0
convert: timm_resnet
sha256: f3955afdd8885d6deb16b6a0aafedd36a68dfef9ce156ab24bf9bdc993646392
bytes: 94269640
