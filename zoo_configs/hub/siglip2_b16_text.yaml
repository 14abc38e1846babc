repo: google/siglip2-base-patch16-224
revision: 75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2
terms: Apache-2.0
convert: siglip_text
only: text_model\.(?!embeddings\.token_embedding)
sha256: 550b69611bf5974dcb5960cd62ba9998b956742c44ab1f40adb5eba95ba28dac
bytes: 342798032
