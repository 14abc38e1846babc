repo: google/siglip2-base-patch16-224
revision: 75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2
terms: Apache-2.0
filename: tokenizer.model
sha256: 61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2
bytes: 4241003
