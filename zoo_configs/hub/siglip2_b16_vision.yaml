repo: google/siglip2-base-patch16-224
revision: 75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2
terms: Apache-2.0
convert: siglip_vision
only: vision_model\.
sha256: fb868b328a903b9aca32ce8fd1f2ce1ded4b358638efbeca5edf4cfac2e0b9ad
bytes: 371554120
